<?php

// The README's job, for a project in the current directory. It prints the backend that it got.

declare(strict_types=1);

use Flow\ETL\Values\Column\AdaptiveBackend;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

require getcwd() . '/vendor/autoload.php';

data_frame()
    ->read(from_csv($argv[1]))
    ->filter(ref('status')->equals('paid'))
    ->groupBy('country')
    ->aggregate(sum('total'))
    ->sortBy(ref('total_sum')->desc())
    ->write(to_csv($argv[2]))
    ->run();

echo (new AdaptiveBackend())->isNative() ? 'native' : 'plain';
