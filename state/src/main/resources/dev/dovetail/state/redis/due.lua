-- ARGV: marker, a deadlines key, how many of its first members to pass over, the time.
-- Gives some row keys that are due, their values, and the deadline that follows theirs.
local from = tonumber(ARGV[3])
local to = math.max(from, math.min(redis.call('ZCOUNT', ARGV[2], '-inf', ARGV[4]), from + 1000))
local names = to > from and redis.call('ZRANGE', ARGV[2], from, to - 1) or {}
return {names, values(names), redis.call('ZRANGE', ARGV[2], to, to, 'WITHSCORES')[2] or false}
