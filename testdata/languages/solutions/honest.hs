import Control.Concurrent

depth :: Int -> Int
depth 0 = 0
depth n = depth (n - 1) + 1

main :: IO ()
main = do
  readFile "/dev/stdin" >>= writeFile "number"
  n <- read <$> readFile "number"
  result <- newEmptyMVar
  _ <- forkIO (putMVar result $! depth n)
  takeMVar result >>= print
