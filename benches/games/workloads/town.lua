-- town.npc as a game would write it in Lua: one coroutine a person, and a breadth-first search for routes.
local yield = coroutine.yield
local rooms, people, tick, minute = {}, {}, 0, 0
local arrivals, arrival_ticks, snacks, snack_ticks = 0, 0, 0, 0

for r = 0, 99 do rooms[r] = { exits = {}, things = {} } end
local function connect(a, b) table.insert(a.exits, b); table.insert(b.exits, a) end
for r = 0, 99 do
  if r % 10 < 9 then connect(rooms[r], rooms[r + 1]) end
  if r < 90 then connect(rooms[r], rooms[r + 10]) end
end
for n = 1, 100 do table.insert(rooms[n * 37 % 100].things, { portable = n <= 10 }) end

-- Searches back from the goal. Returns the next room on the way, for each room reached.
local function route(start, goal)
  local queue, toward, head = { goal }, { [goal] = goal }, 1
  while not toward[start] do
    local room = queue[head]
    for _, other in ipairs(room.exits) do
      if not toward[other] then toward[other] = room; queue[#queue + 1] = other end
    end
    head = head + 1
  end
  return toward
end

local day = { { 0, 7, "home" }, { 7, 12, "work" }, { 12, 13, "inn" }, { 13, 17, "work" },
              { 17, 19, "market" }, { 19, 22, "inn" }, { 22, 24, "home" } }

local function scheduled(person)
  for _, slot in ipairs(person.timetable) do
    if minute >= slot.from and minute < slot.to then return slot.room end
  end
end

local function live(person)
  while true do
    local goal = scheduled(person)
    if person.room ~= goal then
      local toward = route(person.room, goal)
      while person.room ~= goal do person.room = toward[person.room]; yield() end
    else
      if person.settled ~= goal then
        person.settled, arrivals, arrival_ticks = goal, arrivals + 1, arrival_ticks + tick
      end
      yield()
    end
  end
end

for n = 1, 50 do
  local places = { home = rooms[n * 2 - 1], work = rooms[n * 26 % 100],
                   inn = rooms[22 + n % 3 * 26], market = rooms[8 + n % 2 * 82] }
  local person = { home = places.home, room = places.home, settled = places.home,
                   appetite = (2 + n % 4) / 128, ate = 0, timetable = {} }
  for i, slot in ipairs(day) do
    person.timetable[i] = { from = slot[1] * 60, to = slot[2] * 60, room = places[slot[3]] }
  end
  person.run = coroutine.wrap(function() live(person) end)
  people[n] = person
end

for now = 1, 11520 do
  tick, minute = now, math.floor(now * 0.125) % 1440
  for _, person in ipairs(people) do
    if person.appetite * (now - person.ate) > 60 then
      person.ate, snacks, snack_ticks = now, snacks + 1, snack_ticks + now
    else
      person.run()
    end
  end
end
local home = 0
for _, person in ipairs(people) do
  if person.room == person.home then home = home + 1 end
end
print(("arrivals %d arrival_ticks %d snacks %d snack_ticks %d home %d")
  :format(arrivals, arrival_ticks, snacks, snack_ticks, home))
