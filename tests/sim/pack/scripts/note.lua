-- Adds "WHAT NUMBER MILLISECONDS" to the room's journal, by room time or else by UTC.
return function(what, number, utc)
  local book = room.object("book")
  local journal = book.journal
  local ms = math.floor((utc and room.utc() or room.time()) * 1000 + 0.5)
  journal[#journal + 1] = string.format("%s %d %d", what, number, ms)
  book.journal = journal
  book.entries = #journal
end
