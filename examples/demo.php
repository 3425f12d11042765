<?php

// Totals the paid orders of each country from a generated CSV file, once on each backend.

declare(strict_types=1);

use Flow\ETL\API\DataFrame;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

require __DIR__ . '/../vendor/autoload.php';

const ORDERS = 500_000;

function generate_orders(string $path): void
{
    $countries = ['BR', 'CA', 'DE', 'ES', 'FR', 'GB', 'IN', 'IT', 'JP', 'NL', 'PL', 'US'];
    $statuses = ['paid', 'paid', 'shipped', 'returned', 'cancelled'];
    $file = new SplFileObject($path, 'w');
    $text = "id,country,status,total,created_at\n";
    mt_srand(1);

    for ($id = 1; $id <= ORDERS; $id++) {
        $text .= sprintf(
            "%d,%s,%s,%.2f,%s\n",
            $id,
            $countries[array_rand($countries)],
            $statuses[array_rand($statuses)],
            mt_rand(100, 50_000) / 100,
            gmdate(DATE_ATOM, 1_704_067_200 + ($id * 60)),
        );

        if (($id % 10_000) === 0 || $id === ORDERS) {
            $file->fwrite($text);
            $text = '';
        }
    }
}

function top_countries(Backend $backend, string $orders, string $result): DataFrame
{
    return data_frame(config_builder()->backend($backend))
        ->read(from_csv($orders))
        ->filter(ref('status')->equals('paid'))
        ->groupBy('country')
        ->aggregate(sum(ref('total')))
        ->sortBy(ref('total_sum')->desc())
        ->limit(10)
        ->write(to_csv($result)->saveMode(overwrite()));
}

$directory = dirname(__DIR__) . '/build/demo';
$orders = "{$directory}/orders.csv";
$result = "{$directory}/top-countries.csv";

if (!is_dir($directory)) {
    mkdir($directory, recursive: true);
}

generate_orders($orders);
printf("%s orders, %.0f MB, in %s\n\n", number_format(ORDERS), filesize($orders) / 1e6, $orders);

$backends = ['PHP' => new PhpBackend()];

if (extension_loaded('flow_php')) {
    $backends['Rust'] = new RustBackend();
} else {
    echo "The flow_php extension is not loaded, so only the PHP backend runs. `make demo` builds and loads it.\n\n";
}

$plan = top_countries(end($backends), $orders, $result)->explain();
echo rtrim($plan->toString(Stage::optimized)), "\n\n", rtrim($plan->toString(Stage::execution)), "\n\n";

$timings = '';

foreach ($backends as $name => $backend) {
    $start = hrtime(true);
    top_countries($backend, $orders, $result)->run();
    $timings .= sprintf("%-4s backend: %.3f s\n", $name, (hrtime(true) - $start) / 1e9);
}

echo data_frame()->read(from_csv($result))->display(), "\n", $timings;
