<?php

declare(strict_types=1);

use Flow\Tests\Support\Format;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;

return [new Format('csv', from_csv(...), to_csv(...), leavesToPhp: ['list', 'map', 'structure'])];
