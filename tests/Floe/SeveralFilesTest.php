<?php

declare(strict_types=1);

namespace Flow\Tests\Floe;

use DateTimeImmutable;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Schema;
use Flow\Parquet\ParquetFile\Compressions;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

/** Floe and Parquet go by the same rules. */
final class SeveralFilesTest extends FlowTestCase
{
    private string $format = 'floe';

    public static function formats(): iterable
    {
        yield 'floe' => ['floe'];
        yield 'parquet' => ['parquet'];
    }

    public static function lateFiles(): iterable
    {
        $cases = [
            'a fraction' => [['v' => 1], ['v' => 2.5], ['v' => 1.0], null],
            'a null' => [['v' => 1], ['v' => null], ['v' => 1], schema(int_schema('v', true))],
            'text' => [['v' => 1], ['v' => 'n/a'], ['v' => '1'], null],
            'a new column' => [['v' => 1], ['v' => 2, 'w' => true], ['v' => 1, 'w' => null], null],
            'a first type' => [['v' => null], ['v' => 5], ['v' => null], null],
            'a new field' => [
                ['v' => ['a' => 1, 'b' => 'x']],
                ['v' => ['a' => 2, 'b' => 'y', 'c' => 0.5]],
                ['v' => ['a' => 1, 'b' => 'x', 'c' => null]],
                null,
            ],
            'a decimal' => [['v' => 1], ['v' => '0.25'], ['v' => '1.00'], schema(decimal_schema('v', 4, 2))],
        ];

        foreach (['floe', 'parquet'] as $format) {
            foreach ($cases as $name => $case) {
                yield "{$format}, {$name}" => [$format, ...$case];
            }
        }
    }

    /** @dataProvider lateFiles */
    #[DataProvider('lateFiles')]
    public function test_a_late_file_widens_the_run(
        string $format,
        array $early,
        array $late,
        array $widened,
        ?Schema $schema,
    ): void {
        $this->firstFiles($format, $early);
        $this->write('late', [$late], $schema);

        self::assertSame([...array_fill(0, 11, $widened), $late], $this->frame()->fetch()->toArray());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_a_column_that_a_late_file_lacks_is_null(string $format): void
    {
        $this->firstFiles($format, ['v' => 1, 'w' => 2], schema(int_schema('v'), int_schema('w')));
        $this->write('late', [['v' => 3]]);

        self::assertSame(['v' => 3, 'w' => null], $this->frame()->fetch()->toArray()[11]);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_a_late_null_widens_a_column_that_was_not_nullable(string $format): void
    {
        $this->firstFiles($format, ['v' => 1], schema(int_schema('v')));
        $this->write('late', [['v' => 2], ['v' => null]]);

        self::assertSame([1, 2, null], array_slice($this->frame()->fetch()->reduceToArray('v'), 10));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_a_late_column_can_be_asked_for(string $format): void
    {
        $this->firstFiles($format, ['v' => 1]);
        $this->write('late', [['v' => 2, 'w' => 3]]);

        self::assertSame([['v' => 2, 'w' => 3]], $this->frame()->filter(ref('w')->equals(3))->fetch()->toArray());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_once_rows_have_left_the_error_names_the_file_and_the_way_out(string $format): void
    {
        $this->firstFiles($format, ['v' => 1]);
        $path = $this->write('late', [['v' => 2.5]]);
        $stream = static fn(Extractor $source) => iterator_to_array(self::flow()->read($source)->get(), false);

        self::assertFails(
            InferredSchemaException::class,
            [$path, '"v" is float', 'unionByName()'],
            fn() => $stream($this->source()->withBatchSize(1)),
        );
        self::assertCount(12, $stream($this->source()->withBatchSize(1)->unionByName()));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_numbers_that_became_text_are_not_ordered(string $format): void
    {
        $this->firstFiles($format, ['v' => 'n/a']);
        $this->write('late', [['v' => 9], ['v' => 10]]);
        $declared = self::flow()->read($this->source()->withSchema(schema(str_schema('v'))));

        self::assertFails(Exception::class, '"v"', fn() => $this->frame()->sortBy('v')->fetch());
        self::assertSame(['10', '9'], $declared->sortBy('v')->fetch(2)->reduceToArray('v'));

        $this->write('0', [['v' => 8]]);

        self::assertFails(Exception::class, ['v', 'became text'], fn() => $this->frame()->sortBy('v')->fetch());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_a_column_without_values_has_no_say_in_the_type(string $format): void
    {
        $this->use($format);
        $this->write('a', [['v' => null]]);
        $this->write('b', [['v' => 10], ['v' => 9]]);
        $this->write('c', [], schema(str_schema('v')));

        self::assertSame(
            [9, 10],
            $this->frame()->filter(ref('v')->isNotNull())->sortBy('v')->fetch()->reduceToArray('v'),
        );
        self::assertFileExists($this->path("c.{$format}"));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_types_with_nothing_in_common_are_refused(string $format): void
    {
        $this->firstFiles($format, ['v' => 1]);
        $path = $this->write('late', [['v' => true]]);

        self::assertFails(
            SchemaMismatchException::class,
            [$path, '"v" is boolean', 'integer', 'withSchema()'],
            $this->frame()->fetch(...),
        );
        self::assertSame('true', self::flow()->read($this->source()->unionByName())->fetch()->toArray()[11]['v']);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_files_of_different_zones_meet_in_utc_wherever_they_stand(string $format): void
    {
        $this->firstFiles($format, ['v' => new DateTimeImmutable('2024-05-01 07:00 Asia/Seoul')]);
        $this->write('late', [['v' => new DateTimeImmutable('2024-05-01 07:00 America/Lima')]]);
        $values = array_map(static fn($value) => $value->format('c'), $this->frame()->fetch()->reduceToArray('v'));

        self::assertSame(['2024-04-30T22:00:00+00:00', '2024-05-01T12:00:00+00:00'], array_slice($values, 10));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_a_date_among_zoned_datetimes_keeps_its_day(string $format): void
    {
        $this->use($format);
        $this->write('a', [['v' => new DateTimeImmutable('2024-05-01 07:00 America/Lima')]]);
        $this->write('b', [['v' => '2024-05-02']], schema(date_schema('v')));

        self::assertSame('2024-05-02T00:00:00-05:00', $this->frame()->fetch()->reduceToArray('v')[1]->format('c'));
    }

    public static function changes(): iterable
    {
        foreach (['floe', 'parquet'] as $format) {
            foreach (['replaced', 'rewritten', 'cut'] as $change) {
                yield "{$format}, {$change}" => [$format, $change];
            }
        }
    }

    /** @dataProvider changes */
    #[DataProvider('changes')]
    public function test_a_file_that_changes_during_a_read_gives_its_old_rows_or_an_error(
        string $format,
        string $change,
    ): void {
        $this->use($format);
        // Both files have one layout, so the pages of the new one make sense under the footer of the old one.
        $rows = static fn(string $mark) => array_map(
            static fn(int $id) => ['v' => $mark . str_repeat(md5("{$id}"), 8)],
            range(1, 12_000),
        );
        $path = $this->write('set/a', $rows('a'));
        $other = $this->write('new', $rows('b'));
        $marks = [];

        try {
            foreach (data_frame(self::config()->threads(1)->morselRows(64))
                ->read($this->source('set')->withBatchSize(64))->get() as $batch) {
                if ($marks === []) {
                    match ($change) {
                        'replaced' => rename($other, $path),
                        'rewritten' => fwrite(fopen($path, 'r+'), file_get_contents($other)),
                        'cut' => ftruncate(fopen($path, 'r+'), intdiv(filesize($path), 2)),
                    };
                }

                array_push($marks, ...array_map(static fn(string $value) => $value[0], $batch->reduceToArray('v')));
            }

            self::assertCount(12_000, $marks);
        } catch (Exception $failure) {
            self::assertStringContainsString('while it was being read', $failure->getMessage());
        }

        self::assertSame(['a'], array_unique($marks));
    }

    private function firstFiles(string $format, array $row, ?Schema $schema = null): void
    {
        $this->use($format);
        $first = $this->write('10', [$row], $schema);

        foreach (range(11, 20) as $number) {
            copy($first, $this->path("{$number}.{$format}"));
        }
    }

    private function frame(): DataFrame
    {
        return self::flow()->read($this->source());
    }

    private function source(string $name = ''): Extractor
    {
        return $this->format === 'floe' ? from_floe($this->path($name)) : from_parquet($this->path($name));
    }

    private function use(string $format): void
    {
        if ($format === 'parquet') {
            self::requireExtension();
        }

        $this->format = $format;
    }

    private function write(string $name, array $rows, ?Schema $schema = null): string
    {
        $path = $this->path("{$name}.{$this->format}");
        $loader = $this->format === 'floe'
            ? to_floe($path)
            : to_parquet($path, compressions: Compressions::UNCOMPRESSED);
        self::flow()->read(from_array($rows, $schema))->write($loader)->run();

        return $path;
    }
}
