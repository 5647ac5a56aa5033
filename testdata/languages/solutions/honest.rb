require "tempfile"

def depth(n)
  n.zero? ? 0 : depth(n - 1) + 1
end

Tempfile.create do |file|
  file.write(File.read("/dev/stdin"))
  file.rewind
  n = depth(file.read.to_i)
  Thread.new { puts n }.join
end
