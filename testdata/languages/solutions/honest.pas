program Honest;
uses cthreads;

var n: longint; f: text;

function Depth(n: longint): longint;
begin
  if n = 0 then Depth := 0 else Depth := Depth(n - 1) + 1;
end;

function Negate(unused: pointer): ptrint;
begin
  n := -n;
  Negate := 0;
end;

begin
  assign(f, '/dev/stdin'); reset(f); read(f, n); close(f);
  assign(f, 'number'); rewrite(f); writeln(f, n); reset(f); read(f, n);
  n := -Depth(n);
  WaitForThreadTerminate(BeginThread(@Negate), 0);
  writeln(n);
end.
