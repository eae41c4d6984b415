-- ARGV: marker, how a table's values start, the table's name in keys, and keys under that name.
-- Deletes those that are the table's rows, and takes them out of their indexes, whatever layout they were written in.
local header, names = ARGV[2], {unpack(ARGV, 4)}
local found = values(names)
for i, name in ipairs(names) do
  if not found[i] or string.sub(found[i], 1, #header) == header then
    redis.call('DEL', name)
    local colon = string.find(name, ':', #ARGV[3] + 1, true)
    while colon do
      redis.pcall('SREM', string.sub(name, 1, colon - 1), string.sub(name, colon + 1))
      colon = string.find(name, ':', colon + 1, true)
    end
  end
end
return {}
