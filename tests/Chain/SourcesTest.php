<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use DateInterval;
use DatePeriod;
use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Storage\Memory\ArrayMemory;
use Flow\ETL\Values\SortOrder;
use Flow\Tests\Frame\Fixtures\Numbers;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_memory;
use function Flow\ETL\DSL\from_sequence_date_period;
use function Flow\ETL\DSL\from_sequence_date_period_recurrences;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\schema_to_php;
use function Flow\ETL\DSL\structure_schema;
use function Flow\ETL\DSL\time_schema;
use function Flow\ETL\DSL\time_zone_schema;
use function Flow\ETL\DSL\to_memory;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_enum;
use function Flow\Types\DSL\type_numeric_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time_zone;

final class SourcesTest extends ChainTestCase
{
    public function test_uniting_sources_never_rounds_an_integer(): void
    {
        $frame = self::flow()
            ->read(from_all(from_array([['a' => 1.5]]), from_array([['a' => 2], ['a' => 2 ** 53 + 1]])));

        self::assertSame([1.5, 2.0], $frame->fetch(2)->reduceToArray('a'));
        self::assertFails(ColumnMismatchException::class, ['source 2 of from_all()', '"a"'], $frame->run(...));
    }

    public function test_from_all_matches_columns_by_name(): void
    {
        $frame = self::flow()->read(from_all(new Numbers(1), from_csv($this->file('a.csv', "m,n\nx,1.5\n"))));

        self::assertSame([['n' => 0.0, 'm' => null], ['n' => 1.5, 'm' => 'x']], $frame->fetch()->toArray());
        self::assertFails(InferredSchemaException::class, 'from_all()', self::flow()->read(from_all())->run(...));
    }

    public function test_from_all_passes_a_stop_on(): void
    {
        $sources = [new Numbers(2), new Numbers(9), new Numbers(9)];

        self::assertSame([0, 1, 0], self::column(self::flow()->read(from_all(...$sources))->limit(3)));
        self::assertSame([true, 0], [$sources[1]->stopped, $sources[2]->batchesGiven]);
    }

    public function test_from_all_closes_the_loader_of_corrupted_records(): void
    {
        $source = from_csv($this->file('a.csv', "a,b\n1,2\n3\n"))->withCorruptedRecords(to_csv($this->path('bad.csv')));

        self::assertSame(1, self::flow()->read(from_all($source))->count());
        self::assertFileExists($this->path('bad.csv'));
    }

    public function test_from_memory_reads_what_is_there_when_it_runs(): void
    {
        $memory = new ArrayMemory();
        $frame = self::flow()->read(from_memory($memory));

        self::assertFails(InferredSchemaException::class, 'from_memory()', $frame->run(...));
        self::numbers(2)->write(to_memory($memory))->run();
        $frame->write(to_memory($memory))->run();
        self::assertSame([0, 1, 0, 1], self::column($frame));
    }

    public static function sequences(): iterable
    {
        yield 'up' => [[1, 6, 2], [1, 3, 5]];
        yield 'down' => [[2, 0], [2, 1, 0]];
        yield 'a negative step' => [[4, 0, -4], [4, 0]];
        yield 'one' => [['3', 3], [3]];
        yield 'floats' => [[0, 0.3, 0.1], [0.0, 0.1, 0.2, 0.1 * 3]];
        yield 'the whole range' => [[PHP_INT_MIN, PHP_INT_MAX, PHP_INT_MAX], [PHP_INT_MIN, -1, PHP_INT_MAX - 1]];
        yield 'several batches' => [[1, 2001], range(1, 2001)];
    }

    /** @dataProvider sequences */
    #[DataProvider('sequences')]
    public function test_a_sequence_of_numbers_includes_its_end(array $arguments, array $expected): void
    {
        $frame = self::flow()->read(from_sequence_number('n', ...$arguments));

        self::assertSame($expected, self::column($frame));
        self::assertSame(count($expected), $frame->count());
    }

    public function test_a_sequence_is_made_as_it_is_read(): void
    {
        self::assertSame(
            [0, 1],
            self::column(
                self::flow()
                    ->read(from_sequence_number('n', 0, PHP_INT_MAX))
                    ->limit(2),
            ),
        );
    }

    public function test_sequences_of_dates_follow_date_period(): void
    {
        [$start, $day] = [new DateTimeImmutable('2026-03-28 12:00 Europe/Warsaw'), new DateInterval('P1D')];
        $read = static fn(Extractor $source) => array_map(static fn($moment) => $moment->format(
            'd H P',
        ), self::column(self::flow()->read($source)));

        self::assertSame(
            ['28 12 +01:00', '29 12 +02:00'],
            $read(from_sequence_date_period('n', $start, $day, $start->modify('+2 days'))),
        );
        self::assertSame(
            ['29 12 +02:00'],
            $read(from_sequence_date_period_recurrences('n', $start, $day, 1, DatePeriod::EXCLUDE_START_DATE)),
        );
        self::assertSame(
            ['01 00 +00:00', '02 00 +00:00'],
            $read(from_sequence_date_period_recurrences('n', new DateTimeImmutable('2026-01-01T00:00Z'), $day, 1)),
        );
    }

    public function test_a_sequence_of_midnights_in_utc_has_dates(): void
    {
        $days = static fn(string $start, string $step) => from_sequence_date_period_recurrences(
            'n',
            new DateTimeImmutable($start),
            new DateInterval($step),
            2,
        );
        $type = static fn(Extractor $source) => self::flow()->read($source)->fetch()->schema()->toString();

        self::assertSame('n: date', $type($days('2026-01-31 UTC', 'P1M')));
        self::assertSame('n: date', $type($days('2026-01-31T00:00Z', 'PT24H')));
        self::assertSame('n: datetime', $type($days('2026-01-31 UTC', 'PT12H')));
        self::assertSame('n: datetime', $type($days('2026-01-31 12:00 UTC', 'PT12H')));
        self::assertSame('n: datetime<Europe/London>', $type($days('2026-01-31 Europe/London', 'P1D')));
    }

    public function test_a_sequence_that_cannot_end_is_refused(): void
    {
        $now = new DateTimeImmutable();

        self::assertFails(
            InvalidArgumentException::class,
            'other than 0',
            static fn() => from_sequence_number('n', 0, 1, 0),
        );
        self::assertFails(InvalidArgumentException::class, 'finite', static fn() => from_sequence_number('n', 0, INF));
        self::assertFails(InvalidArgumentException::class, 'finite', static fn() => from_sequence_number('n', NAN, 1));
        self::assertFails(InvalidArgumentException::class, '"a"', static fn() => from_sequence_number('n', 'a', 'z'));
        self::assertFails(
            InvalidArgumentException::class,
            'never',
            static fn() => from_sequence_date_period('n', $now, new DateInterval('P0D'), $now),
        );
    }

    public function test_schema_to_php_gives_code_that_builds_the_schema(): void
    {
        $schema = CacheTest::everyType()->schema()->add(
            time_schema("it's \$x"),
            time_zone_schema('zone'),
            definition_from_type('number', type_numeric_string()),
            structure_schema('all', type_structure([
                type_time_zone(),
                type_decimal(3, 1),
                type_enum(SortOrder::class),
                type_datetime(),
                type_numeric_string(),
            ], true)),
        );

        self::assertTrue($schema->isSame(require $this->file('schema.php', '<?php return ' . schema_to_php($schema))));
    }
}
