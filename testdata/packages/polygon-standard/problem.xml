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
        <test method="manual" sample="true" group="small" points="0"/>
        <test method="generated" cmd="one 4" group="small" points="30"/>
        <test method="generated" cmd="many 5 60" from-file="3" group="large" points="35"/>
        <test method="generated" cmd="many 5 60" from-file="4" group="large" points="35"/>
      </tests>
      <groups>
        <group name="small" points="30" points-policy="complete-group"/>
        <group name="large" points-policy="each-test">
          <dependencies><dependency group="small"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <files>
    <executables>
      <executable><source path="files/one.py" type="python.3"/></executable>
      <executable><source path="files/many.py" type="python.3"/></executable>
    </executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <validators>
      <validator><source path="files/validate.py" type="python.3"/></validator>
    </validators>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/small.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/double.py" type="python.3"/></solution>
      <solution tag="rejected"><source path="solutions/odd.py" type="python.3"/></solution>
      <solution tag="do-not-run"><source path="solutions/absent.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>
