<?xml version="1.0" encoding="utf-8"?>
<problem short-name="double">
  <names><name language="english" value="Double"/></names>
  <judging input-file="in.txt" output-file="out.txt">
    <testset name="tests">
      <time-limit>2000</time-limit>
      <memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true"/>
        <test method="generated" cmd="gone 50"/>
      </tests>
    </testset>
  </judging>
  <files>
    <resources>
      <file path="files/grader.py" type="python.3" for-types="python.*">
        <assets><asset name="solution"/></assets>
      </file>
    </resources>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <solutions>
      <solution tag="main"><source path="solutions/double.py" type="python.3"/></solution>
      <solution tag="presentation-error"><source path="solutions/small.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>
