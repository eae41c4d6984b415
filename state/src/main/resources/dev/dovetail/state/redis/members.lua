-- ARGV: marker, an index key, a cursor. Gives the next cursor, and some members.
return redis.call('SSCAN', ARGV[2], ARGV[3], 'COUNT', 2000)
