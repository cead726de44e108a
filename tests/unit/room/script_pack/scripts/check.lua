local check = {}

function check.equal(got, wanted)
  if got ~= wanted then error(("got %s, not %s"):format(tostring(got), tostring(wanted)), 2) end
end

function check.list(got, wanted)
  if #got ~= #wanted then error(("got %d items, not %d"):format(#got, #wanted), 2) end
  for i, item in ipairs(wanted) do
    if got[i] ~= item then error(("item %d is %s"):format(i, tostring(got[i])), 2) end
  end
end

function check.fails(part, f, ...)
  local ok, message = pcall(f, ...)
  if ok or not message:find(part, 1, true) then error(ok and "it did not fail" or message, 2) end
end

function check.set(entity, field, value) entity[field] = value end

return check
