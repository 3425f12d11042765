<?xml version="1.0" encoding="UTF-8"?>
<catalog>
  <product sku="W-1"><name>Pen &amp; ink</name><price currency="EUR">4.50</price><stock>120</stock></product>
  <product sku="W-2"><name>Desk lamp</name><price currency="EUR">24.90</price><stock>7</stock></product>
  <product sku="w-2"><name>Desk lamp, old</name><price currency="EUR">19.90</price><stock>1</stock></product>
  <product sku="W-3">
    <name>
      Paper
      tray
    </name>
    <price currency="EUR">6</price>
  </product>
</catalog>
