<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use ArrayIterator;
use DateTimeImmutable;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Schema;
use IteratorIterator;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

/** Tables of a few sizes with the same columns and few values in each, stored in every way that a key filter treats apart. */
final class RandomTables
{
    public const VALUES = 7;

    /** @var list<list<array<string, mixed>>> */
    private array $rows = [];

    private readonly Schema $schema;

    public function __construct(
        private readonly string $directory,
    ) {
        $dice = new Dice(1);
        $this->schema = schema(
            ...array_map(static fn(string $name) => int_schema($name, true), ['a_i', 'b_i', 'far_w']),
            ...[str_schema('text_s', true), date_schema('day_d', true)],
        );

        foreach ([0, 3, 4, 6, 8, 10, 14, 20, 28] as $count) {
            $rows = [];

            for ($row = 0; $row < $count; $row++) {
                foreach ($this->schema->names() as $name) {
                    // The first column is in order, so that its bounds rule out parts of a file.
                    $number = $name === 'a_i'
                        ? intdiv($row * self::VALUES, $count)
                        : $dice->between(0, self::VALUES - 1);
                    $rows[$row][$name] = $dice->chance(5) ? null : self::value($name, $number);
                }
            }

            $this->rows[] = $rows;
        }
    }

    public static function value(string $column, int $number): mixed
    {
        return match ($column[-1]) {
            'i' => $number,
            'w' => ($number - 3) << 50,
            's' => str_repeat('key ', $number % 5) . chr(ord('a') + $number),
            'd' => new DateTimeImmutable('2024-01-' . ($number + 1) . ' UTC'),
        };
    }

    public function any(Dice $dice): Extractor
    {
        $table = $dice->chance(2) ? 0 : $dice->between(1, count($this->rows) - 1);
        $rows = $this->rows[$table];
        $kind = $dice->pick(['array', 'generator', 'csv', 'parquet', 'parquet', 'parquet', 'a_i', 'text_s', 'day_d']);
        $kind = $rows === [] || $kind === 'parquet' && !extension_loaded('flow_php') ? 'array' : $kind;
        $path = "{$this->directory}/{$kind}-{$table}";

        if ($kind === 'array' || $kind === 'generator') {
            return from_array(
                $kind === 'array' ? $rows : new IteratorIterator(new ArrayIterator($rows)),
                $this->schema,
            );
        }

        if (!is_dir($path)) {
            data_frame()
                ->read(from_array($rows, $this->schema))
                ->write(match ($kind) {
                    'parquet' => to_parquet("{$path}/{part}.parquet")->withMaxRowsPerFile(9),
                    'csv' => to_csv("{$path}/rows.csv"),
                    default => to_csv("{$path}/rows.csv")->partitionBy($kind),
                })
                ->run();
        }

        return ($kind === 'parquet' ? from_parquet($path) : from_csv($path))->withSchema($this->schema);
    }
}
