<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML;

use Flow\ETL\Adapter\XML\IO\Extractor\XMLExtractor;
use Flow\ETL\Adapter\XML\IO\Loader\XMLLoader;
use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter;
use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter\StringXMLWriter;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/**
 * Reads a row from each element at a path such as `catalog/product`: as the column `node`, or with `asColumns()` as typed columns.
 *
 * @param string|Path|resource $path
 */
function from_xml(
    mixed $path,
    string $xml_node_path = '',
    Filesystem $filesystem = new NativeLocalFilesystem(),
): XMLExtractor {
    return (new XMLExtractor($path, $filesystem))->withXMLNodePath($xml_node_path);
}

/**
 * Writes an element for each row.
 *
 * @param string|Path|resource $path
 */
function to_xml(
    mixed $path,
    string $root_element_name = 'rows',
    string $row_element_name = 'row',
    string $attribute_prefix = '_',
    string $date_time_format = 'Y-m-d\TH:i:s.uP',
    XMLWriter $xml_writer = new StringXMLWriter(),
    Filesystem $filesystem = new NativeLocalFilesystem(),
): XMLLoader {
    return (new XMLLoader($path, $xml_writer, $filesystem))
        ->withRootElementName($root_element_name)
        ->withRowElementName($row_element_name)
        ->withAttributePrefix($attribute_prefix)
        ->withDateTimeFormat($date_time_format);
}
