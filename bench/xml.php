<?php

// One job of bench/xml_feed.py: `flow FILE` or `loop FILE`. Both make the same rows, and add up something of every column.

declare(strict_types=1);

use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

require __DIR__ . '/../vendor/autoload.php';

function by_flow(string $path): array
{
    $totals = data_frame()
        ->read(from_xml($path, 'catalog/product')->asColumns())
        ->aggregate(
            count(),
            sum('_id'),
            sum('stock'),
            sum(ref('available')->cast('integer')),
            sum(ref('price')->arrayGet('#text')),
            sum(ref('size')->arrayGet('width')),
            sum(ref('image')->size()),
            max('updated'),
            ...array_map(static fn(string $name) => max($name), ['sku', 'name', 'brand', 'url', 'description']),
        )
        ->fetch();

    return array_values($totals->jsonSerialize()[0]);
}

function rows(string $path): Generator
{
    $reader = XMLReader::open($path);
    $row = [];

    while ($reader->read()) {
        if ($reader->nodeType === XMLReader::ELEMENT) {
            match ($name = $reader->name) {
                'product' => $row = ['_id' => (int) $reader->getAttribute('id'), 'brand' => null, 'image' => null],
                'price' => $row['price'] = [
                    '_currency' => $reader->getAttribute('currency'),
                    '#text' => (float) $reader->readString(),
                ],
                'stock' => $row['stock'] = (int) $reader->readString(),
                'available' => $row['available'] = $reader->readString() === 'true',
                'width', 'height' => $row['size'][$name] = (int) $reader->readString(),
                'image' => $row['image'][] = $reader->readString(),
                'catalog', 'size' => null,
                // A date stays text here, which spares the loop an object.
                default => $row[$name] = $reader->readString(),
            };
        } elseif ($reader->depth === 1 && $reader->nodeType === XMLReader::END_ELEMENT) {
            yield $row;
        }
    }
}

function by_loop(string $path): array
{
    [$count, $ids, $stock, $available, $price, $width, $images] = [0, 0, 0, 0, 0.0, 0, 0];
    $greatest = array_fill_keys(['updated', 'sku', 'name', 'brand', 'url', 'description'], '');

    foreach (rows($path) as $row) {
        $count++;
        $ids += $row['_id'];
        $stock += $row['stock'];
        $available += (int) $row['available'];
        $price += $row['price']['#text'];
        $width += $row['size']['width'];
        $images += \count($row['image'] ?? []);

        foreach ($greatest as $name => $text) {
            if (strcmp($row[$name] ?? '', $text) > 0) {
                $greatest[$name] = $row[$name];
            }
        }
    }

    return [$count, $ids, $stock, $available, $price, $width, $images, ...array_values($greatest)];
}

$start = hrtime(true);
$totals = $argv[1] === 'flow' ? by_flow($argv[2]) : by_loop($argv[2]);
$seconds = (hrtime(true) - $start) / 1e9;
preg_match('/VmHWM:\s+(\d+) kB/', file_get_contents('/proc/self/status'), $peak);

echo json_encode(['totals' => $totals, 'seconds' => $seconds, 'mb' => ((int) $peak[1] * 1024) / 1e6]);
