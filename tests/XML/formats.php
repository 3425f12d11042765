<?php

declare(strict_types=1);

use Flow\Filesystem\Filesystem;
use Flow\Tests\Support\Format;

use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\Adapter\XML\to_xml;

$reader = static fn(string $path, Filesystem $filesystem) => from_xml($path, 'rows/row', $filesystem)->asColumns();

return [new Format('xml', $reader, to_xml(...), marksItsEnd: true)];
