<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Schema\ColumnKind;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\ref;

/** Files from many writers, against what pyarrow reads from them. */
final class CorpusTest extends ParquetTestCase
{
    public static function files(): iterable
    {
        $expected = getenv('FLOW_CORPUS') . '/parquet/expected.json';

        // One case is enough to report the skip.
        foreach (is_file($expected)
            ? json_decode(file_get_contents($expected), true)
            : ['none' => []] as $name => $file) {
            yield $name => [$name, $file];
        }
    }

    /** @dataProvider files */
    #[DataProvider('files')]
    public function test_file_reads_as_expected(string $name, array $expected): void
    {
        $frame = self::read(self::corpus("parquet/{$name}"));
        $rows = $frame->fetch();

        self::assertSame($expected['rows'], $frame->count());
        self::assertSame($expected['rows'], $rows->count());
        self::assertSame(array_column($expected['columns'], 'name'), $rows->schema()->names());
        self::assertSame(
            array_column($expected['columns'], 'nulls'),
            array_map(static fn(Column $column): int => $column->nullCount(), $rows->columnList()),
        );
        $head = array_map(array_values(...), $rows->take(3)->toArray());

        // pyarrow gives a single's binary value, and we give its shortest digits.
        foreach (array_keys(array_column($expected['columns'], 'arrow_type'), 'float', true) as $position) {
            foreach ($head as $row => $values) {
                $head[$row][$position] = $values[$position] === null
                    ? null
                    : unpack('g', pack('g', $values[$position]))[1];
            }
        }

        self::assertMatches($expected['head'], $head);
    }

    /** @dataProvider files */
    #[DataProvider('files')]
    public function test_skipping_gives_the_rows_of_a_full_read(string $name, array $expected): void
    {
        $path = self::corpus("parquet/{$name}");
        $all = self::read($path)->fetch();
        $middle = intdiv($expected['rows'], 2);

        self::assertSame(
            self::plain(array_slice($all->toArray(), $middle, 3)),
            self::plain(self::read($path)->offset($middle)->limit(3)->fetch()->toArray()),
        );

        foreach (array_slice($all->schema()->all(), 0, 14) as $column) {
            $reference = ref($column->name());
            $value = $all->isEmpty() ? null : $all->reduceToArray($column->name())[$middle];
            $conditions = [$reference->isNull(), $reference->isNotNull()];

            if ($value !== null && !ColumnKind::of($column->type())->isNested()) {
                $literal = lit($value)->cast($column->type());
                $conditions[] = $reference->equals($literal);
                $conditions[] = $reference->notEquals($literal);
                $conditions[] = $reference->greaterThan($literal);
                $conditions[] = not($reference->greaterThanEqual($literal));
            }

            foreach ($conditions as $condition) {
                self::assertSame(
                    self::read(from_rows($all))->filter($condition)->count(),
                    self::read($path)->filter($condition)->count(),
                    $condition->toString(),
                );
            }
        }
    }

    /** @dataProvider files */
    #[DataProvider('files')]
    public function test_file_survives_being_written_again(string $name): void
    {
        $path = self::corpus("parquet/{$name}");
        self::read($path)
            ->write(to_parquet($this->path('copy.parquet')))
            ->run();
        $rows = self::rows($path);

        self::assertSame(self::plain($rows), $rows === [] ? [] : self::plain(self::rows($this->path('copy.parquet'))));
    }

    private static function assertMatches(mixed $expected, mixed $actual): void
    {
        if (is_array($expected)) {
            self::assertSame(array_keys($expected), array_keys($actual));
            array_map(self::assertMatches(...), $expected, $actual);
        } elseif (is_float($actual) && !is_finite($actual)) {
            self::assertSame($expected, is_nan($actual) ? 'NaN' : var_export($actual, true));
        } elseif ($expected !== '*') {
            // Unsigned 64-bit integers are decimals to us.
            self::assertSame(is_int($expected) && is_string($actual) ? (string) $expected : $expected, $actual);
        }
    }
}
