-- Adds an amount to a sum that also depends on the order. history.py has the same.
return function(book, amount)
  book.entries = book.entries + 1
  book.chain = (book.chain * 31 + amount) % 1000000007
end
