# Writes a profile of itself in the mode that the first argument names.
require "json"
require "stackprof"

def price(n) = n < 2 ? n : price(n - 1) + price(n - 2)
def label(n) = Array.new(n) { |i| "order #{i}" }
def wait = sleep(0.01)

mode = ARGV[0].to_sym
result = StackProf.run(mode: mode, raw: true, interval: mode == :object ? 10 : 1000) do
  price(25)
  label(500)
  wait
end
puts JSON.generate(result)
