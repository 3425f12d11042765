<?php

declare(strict_types=1);

use Flow\Tests\Support\Format;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;

return [
    new Format('json', from_json(...), to_json(...), marksItsEnd: true),
    new Format('jsonl', from_json_lines(...), to_json_lines(...), marksItsEnd: true),
];
