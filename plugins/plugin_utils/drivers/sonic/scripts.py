"""The Lua that Redis runs for us. Each script is constant: names, descriptions and all else come as JSON in ARGV.

Redis runs nothing else meanwhile, so a reading is of one moment, and nobody comes between a comparison and its write.
"""

# A table with a list of fields gives only those, so that a secret beside them is never read.
# KEYS takes one glob, so that has the tables' letters at each place. It leaves out routes, which may be a million.
_EACH_ROW = """
local function glob_for(tables)
  local letters, shortest = {}, nil
  for name in pairs(tables) do
    shortest = math.min(shortest or #name, #name)
    for at = 1, #name do letters[at] = (letters[at] or "") .. name:sub(at, at) end
  end
  return "[" .. table.concat(letters, "][", 1, shortest) .. "]*"
end
local function each_row(database, tables, visit)
  redis.call("SELECT", database)
  for _, key in ipairs(redis.call("KEYS", glob_for(tables))) do
    local wanted = tables[key:match("^[^|:]*")]
    if wanted then
      local flat, row = redis.call("HGETALL", key), {}
      for at = 1, #flat, 2 do row[flat[at]] = flat[at + 1] end
      row.NULL = nil
      if wanted ~= true then
        local all = row
        row = {}
        for _, field in ipairs(wanted) do row[field] = all[field] end
      end
      visit(key, row)
    end
  end
end
"""

# Besides the tables, it gives the native VLAN that the chip has for each port and port-channel: 1 until one is set.
READ = (
    _EACH_ROW
    + """
local found = {native = {}}
for database, tables in pairs(cjson.decode(ARGV[1])) do
  found[database] = {}
  each_row(database, tables, function(key, row) found[database][key] = row end)
end
for _, kind in ipairs({"PORT", "LAG"}) do
  redis.call("SELECT", 2)
  local names = redis.call("HGETALL", "COUNTERS_" .. kind .. "_NAME_MAP")
  redis.call("SELECT", 1)
  for at = 1, #names, 2 do
    local key = "ASIC_STATE:SAI_OBJECT_TYPE_" .. kind .. ":" .. names[at + 1]
    found.native[names[at]] = redis.call("HGET", key, "SAI_" .. kind .. "_ATTR_PORT_VLAN_ID") or "1"
  end
end
found.native[""] = nil
return cjson.encode(found)
"""
)

# `conditions.py` works out the same sums from what was read.
WRITE = (
    _EACH_ROW
    + """
local change, sums, overtaken = cjson.decode(ARGV[1]), {}, {}
each_row(4, change.tables, function(key, row)
  local names = key:gsub("^VLAN_MEMBER|", "members of ")
  for _, field in ipairs(change.references) do names = names .. "|" .. (row[field] or "") end
  for name in names:gmatch("[^|.]+") do
    if change.sums[name] then
      local sum = (sums[name] or 0) + tonumber(redis.sha1hex(key):sub(1, 8), 16)
      for field, value in pairs(row) do
        sum = sum + tonumber(redis.sha1hex(key .. " " .. field .. " " .. value):sub(1, 8), 16)
      end
      sums[name] = sum
    end
  end
end)
for name, sum in pairs(change.sums) do
  if (sums[name] or 0) ~= sum then overtaken[name] = true end
end
redis.call("SELECT", 6)
local has_turn = redis.call("HGET", change.turn, "run") == change.run
if not next(overtaken) then
  if has_turn then
    redis.call("HINCRBY", change.turn, "writes", 1)
    redis.call("EXPIRE", change.turn, change.seconds)
  end
  for _, command in ipairs(change.notes) do redis.call(unpack(command)) end
  redis.call("SELECT", 4)
  for _, command in ipairs(change.commands) do redis.call(unpack(command)) end
end
return cjson.encode({overtaken = overtaken, has_turn = has_turn})
"""
)

# It gives the holder's last sign of life, unless the turn is now ours. A holder whose sign is still ARGV[4] loses it.
TAKE_TURN = """
local held = redis.call("HMGET", ARGV[1], "run", "writes")
local sign = held[1] and held[1] .. " " .. (held[2] or "")
if sign and held[1] ~= ARGV[2] and sign ~= ARGV[4] then return cjson.encode({sign = sign}) end
redis.call("HSET", ARGV[1], "run", ARGV[2], "writes", 0)
redis.call("EXPIRE", ARGV[1], ARGV[3])
return cjson.encode({sign = false})
"""

END_TURN = """
if redis.call("HGET", ARGV[1], "run") == ARGV[2] then redis.call("DEL", ARGV[1]) end
return "{}"
"""
