-- ARGV: marker, how a table's values start, the table's name in keys, the parts of its ids, and keys under that name.
-- Deletes those that are the table's rows, and takes each out of its own index, whatever layout it was written in.
local header, names = ARGV[2], {unpack(ARGV, 5)}
local found = values(names)
for i, name in ipairs(names) do
  if not found[i] or string.sub(found[i], 1, #header) == header then
    redis.call('DEL', name)
    local colons = {}
    for at in string.gmatch(name, '():') do
      if at > #ARGV[3] then colons[#colons + 1] = at end
    end
    -- A value tells how many parts its key has, even if the catalog is gone.
    local readable, keyParts = pcall(function() return #cjson.decode(found[i]).key end)
    local colon = colons[(readable and keyParts or #colons - tonumber(ARGV[4])) + 1]
    if colon then redis.pcall('SREM', string.sub(name, 1, colon - 1), string.sub(name, colon + 1)) end
  end
end
return {}
