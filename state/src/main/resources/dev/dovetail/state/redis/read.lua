-- ARGV: marker, how many rows the indexes may bring, the number of row keys, the row keys, the index keys.
-- Gives the rows' values, and for each index that exists: its name, whether it is whole, row keys, their values.
local budget, last = tonumber(ARGV[2]), 3 + tonumber(ARGV[3])
local indexes = {}
if last < #ARGV and redis.call('EXISTS', unpack(ARGV, last + 1)) > 0 then
  for i = last + 1, #ARGV do
    local index = ARGV[i]
    local size = redis.pcall('SCARD', index)
    if type(size) ~= 'number' then return redis.error_reply('FOREIGN ' .. index) end
    if size > 0 then
      local whole = size <= math.min(budget, 1000)
      -- One row is enough to tell whether the set is ours.
      local names = whole and redis.call('SMEMBERS', index) or {redis.call('SRANDMEMBER', index)}
      for m = 1, #names do names[m] = index .. ':' .. names[m] end
      budget = budget - #names
      indexes[#indexes + 1] = {index, whole and 1 or 0, names, values(names)}
    end
  end
end
return {values({unpack(ARGV, 4, last)}), indexes}
