<?php

declare(strict_types=1);

use Flow\Tests\Support\Format;

use function Flow\ETL\Adapter\Arrow\from_arrow;
use function Flow\ETL\Adapter\Arrow\to_arrow;

return (
    extension_loaded('flow_php')
        ? [new Format('arrow', from_arrow(...), to_arrow(...), storesTypes: true, marksItsEnd: true)]
        : []
);
