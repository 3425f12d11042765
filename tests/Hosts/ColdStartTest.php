<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Parquet\to_parquet;

/**
 * Without opcache, compiling the library is most of a short job, and its cost goes by the tokens. If a job passes its
 * ceiling, look for code that it loads and never runs.
 */
final class ColdStartTest extends FlowTestCase
{
    private const CHILD = <<<'PHP'
        use function Flow\ETL\Adapter\CSV\{from_csv, to_csv};
        use function Flow\ETL\Adapter\Parquet\{from_parquet, to_parquet};
        use function Flow\ETL\DSL\{data_frame, from_array, join_on, ref, sum};

        require $argv[1];
        chdir($argv[2]);
        $before = get_included_files();
        %s;
        $tokens = [];

        foreach (array_diff(get_included_files(), $before) as $file) {
            $code = array_filter(PhpToken::tokenize(file_get_contents($file)), fn($token) => !$token->isIgnorable());
            $tokens[explode('/php/Flow/', $file)[1]] = count($code);
        }

        echo json_encode($tokens, JSON_UNESCAPED_SLASHES);
        PHP;

    public static function jobs(): array
    {
        return [
            'sort Parquet' => [
                "data_frame()->read(from_parquet('orders.parquet'))->sortBy('total')
                    ->write(to_parquet('out.parquet'))->run()",
                76_500,
            ],
            'join and group' => [
                "data_frame()->read(from_parquet('orders.parquet'))
                    ->join(data_frame()->read(from_parquet('orders.parquet')), join_on(['id' => 'id'], 'r_'), 'inner')
                    ->groupBy('country')->aggregate(sum(ref('total')))->write(to_csv('out.csv'))->run()",
                93_000,
            ],
            'prune a lake' => [
                "data_frame()->read(from_parquet('lake/country=*/*.parquet'))->filter(ref('country')->equals('PL'))
                    ->groupBy('country')->aggregate(sum(ref('total')))->write(to_csv('out.csv'))->run()",
                94_500,
            ],
            'CSV to partitions' => [
                "data_frame()->read(from_csv('orders.csv'))
                    ->write(to_parquet('out/orders.parquet')->partitionBy('country'))->run()",
                92_500,
            ],
            'rows to PHP' => ["iterator_count(data_frame()->read(from_csv('orders.csv'))->getEachAsArray())", 82_500],
            'rows from PHP' => [
                "data_frame()->read(from_array([['id' => 1]]))->write(to_csv('out.csv'))->run()",
                64_000,
            ],
        ];
    }

    /** @dataProvider jobs */
    public function test_an_ordinary_job_compiles_little_code(string $job, int $ceiling): void
    {
        self::requireExtension();
        self::flow()
            ->read(from_csv($this->file('orders.csv', "id,country,total\n1,PL,2.5\n2,DE,4.25\n3,PL,1.75\n")))
            ->write(to_parquet($this->path('orders.parquet')))
            ->write(to_parquet($this->path('lake/orders.parquet'))->partitionBy('country'))
            ->run();

        $command = [
            ...Php::command(loadsExtension: true),
            ...['-r', sprintf(self::CHILD, $job), dirname(__DIR__, 2) . '/vendor/autoload.php', $this->path()],
        ];
        $output = (string) shell_exec(implode(' ', array_map(escapeshellarg(...), $command)));
        $tokens = json_decode($output, true);

        self::assertIsArray($tokens, $output);
        self::assertArrayHasKey('ETL/Runtime/Native/NativeEngine.php', $tokens);
        self::assertLessThanOrEqual($ceiling, array_sum($tokens), "Tokens by file: {$output}");
    }
}
