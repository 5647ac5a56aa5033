<?xml version="1.0" encoding="utf-8"?>
<problem short-name="double">
  <names><name language="english" value="Double"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>2000</time-limit>
      <memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual"/>
      </tests>
    </testset>
  </judging>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <interactor><source path="files/interact.py" type="python.3"/></interactor>
    <solutions>
      <solution tag="main"><source path="solutions/double.py" type="python.3"/></solution>
      <solution tag="wrong-answer"><source path="solutions/small.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>
