-- ARGV: marker, and one command. Gives its reply.
return {redis.call(unpack(ARGV, 2))}
