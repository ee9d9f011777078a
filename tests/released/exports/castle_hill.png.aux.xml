<PAMDataset>
  <SRS>LOCAL_CS["Local",UNIT["metre",1],AXIS["Easting",EAST],AXIS["Northing",NORTH]]</SRS>
  <GeoTransform>-480.0, 20.0, -0.0, 710.0, 0.0, -20.0</GeoTransform>
  <PAMRasterBand band="1">
    <Offset>110.90728759765625</Offset>
    <Scale>0.001941935454188363</Scale>
  </PAMRasterBand>
</PAMDataset>