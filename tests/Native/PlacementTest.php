<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\SchemaValidationException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Column\RustBackend;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\add_row_index;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_integer;

final class PlacementTest extends NativeTestCase
{
    public function test_the_main_job_is_native_from_end_to_end(): void
    {
        $csv = $this->file('orders.csv', "country,status,total\nPL,paid,1.5\n");
        self::native()
            ->read(from_csv($csv))
            ->write(to_parquet($this->path('orders.parquet')))
            ->run();

        foreach ([
            [from_csv($csv), to_csv($this->path('out.csv'))],
            [from_parquet($this->path('orders.parquet')), to_parquet($this->path('out.parquet'))],
        ] as [$source, $sink]) {
            $frame = self::native()
                ->read($source)
                ->filter(ref('status')->equals('paid'))
                ->groupBy('country')
                ->aggregate(sum(ref('total')))
                ->sortBy(ref('total_sum')->desc())
                ->limit(10)
                ->write($sink);

            self::assertSame(['natively'], array_unique(self::placements($frame)));
        }
    }

    public function test_constant_patterns_and_common_hashes_are_native(): void
    {
        $frame = self::native()
            ->read(from_csv($this->file('in.csv', "id,mail\n1,ann@example.com\n")))
            ->filter(ref('mail')->regexMatch('/^\w+@/iu'))
            ->withColumn('domain', ref('mail')->regex('/@(.+)/')->arrayGet('1'))
            ->withColumn('masked', ref('mail')->regexReplace('/(.)[^@]*/', '$1***', 1))
            ->withColumn('key', ref('mail')->hash())
            ->withColumn('code', ref('id')->hash('sha256'));

        self::assertSame(['natively'], array_unique(self::placements($frame)));
    }

    public function test_row_index_and_match_are_native_and_count_rows_across_morsels(): void
    {
        $frame = data_frame(config_builder()->backend(new RustBackend())->threads(4)->morselRows(3))
            ->read(from_csv($this->file('in.csv', "a,b\n" . str_repeat("x,y\n", 500) . ",y\nx,y\n")))
            ->with(add_row_index('b'))
            ->match(schema(str_schema('a'), int_schema('b')));
        $numbers = [];

        self::assertSame(['natively'], array_unique(self::placements($frame)));

        try {
            foreach ($frame->getEachAsArray() as $row) {
                $numbers[] = $row['b'];
            }

            self::fail('The null went through.');
        } catch (SchemaValidationException $failure) {
            self::assertSame(SchemaValidationException::unexpectedNull('a', 500)->getMessage(), $failure->getMessage());
            self::assertSame(range(0, 499), $numbers);
        }
    }

    public function test_each_php_step_has_its_reason(): void
    {
        $rows = [];
        $frame = self::native()
            ->read(from_csv($this->file('in.csv', "a\n1\n"))->withEscape('\\'))
            ->withColumn('b', ref('a')->call(static fn(int $a): int => $a + 1, type_integer()))
            ->withColumn('c', ref('b')->plus(1))
            ->write(to_parquet($this->path('out.parquet'), schema: schema(str_schema('c'))))
            ->write(to_array($rows));

        self::assertStringMatchesFormat(<<<'PLACEMENTS'
            in PHP (an escape character needs the PHP parser)
            in PHP (%s)
            natively
            in PHP (withSchema() casts in PHP)
            in PHP (ArrayLoader writes in PHP)
            PLACEMENTS, implode("\n", self::placements($frame)));

        $frame->run();
        self::assertSame([['a' => 1, 'b' => 2, 'c' => 3]], $rows);
    }

    private static function placements(DataFrame $frame): array
    {
        $found = [];
        preg_match_all('/Runs: (.*)/', $frame->explain()->toString(Stage::execution), $found);

        return $found[1];
    }
}
