<?php

declare(strict_types=1);

use Flow\Tests\Support\Format;

use function Flow\ETL\Adapter\Text\from_text;
use function Flow\ETL\Adapter\Text\to_text;

return [new Format('txt', from_text(...), to_text(...), isTable: false)];
