<?php

declare(strict_types=1);

use Flow\Tests\Support\Format;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;

return (
    extension_loaded('flow_php')
        ? [new Format('parquet', from_parquet(...), to_parquet(...), storesTypes: true, marksItsEnd: true)]
        : []
);
