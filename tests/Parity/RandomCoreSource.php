<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Closure;
use DateInterval;
use DateTimeImmutable;
use Flow\ETL\Storage\Memory\ArrayMemory;
use Flow\ETL\Values\Schema;
use Flow\Tests\Parity\User\Pages;
use Flow\Tests\Spill\CountingStorage;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_memory;
use function Flow\ETL\DSL\from_rows;

/** Sources that need no file format: memory, sequences, listings, chains and a user's own. */
final class RandomCoreSource
{
    /** @param Closure(Schema): array $rows */
    public function __construct(
        private readonly Dice $dice,
        private readonly string $directory,
        private readonly Schema $schema,
        private readonly Closure $rows,
    ) {}

    public function make(): Part
    {
        return $this->dice->pick([
            $this->batches(...),
            $this->memory(...),
            $this->pages(...),
            $this->pages(...),
            fn() => Part::dsl('from_all', $this->array(), $this->pages(), $this->batches()),
            fn() => Part::dsl(
                'from_cache',
                Part::constant('absent'),
                $this->array(),
                Part::constant(false),
                new Part(new CountingStorage(), 'storage'),
            ),
            fn() => Part::dsl('from_data_frame', Part::dsl('data_frame')->then('read', $this->array())),
            $this->numbers(...),
            $this->dates(...),
            $this->listing(...),
        ])();
    }

    public function array(): Part
    {
        $rows = ($this->rows)($this->schema);

        return (new Part(from_array($rows, $this->schema), "from_array({$this->describe($rows)})"))->then(
            'withBatchSize',
            Part::constant($this->dice->pick([1, 7, 1000])),
        );
    }

    private function batches(): Part
    {
        $rows = ($this->rows)($this->schema);
        $batches = array_map(fn(array $page) => array_to_rows($page, $this->schema), [[], ...array_chunk($rows, 11)]);

        return new Part(from_rows(...$batches), "from_rows({$this->describe($rows)})");
    }

    private function memory(): Part
    {
        $rows = ($this->rows)($this->schema);
        $memory = new ArrayMemory();
        $memory->save($rows);

        return new Part(from_memory($memory)->withSchema($this->schema), "from_memory({$this->describe($rows)})");
    }

    private function pages(): Part
    {
        [$rows, $size, $breaks] = [($this->rows)($this->schema), $this->dice->pick([2, 10]), $this->dice->chance(25)];

        return new Part(
            new Pages(array_chunk($rows, $size), $this->schema, $breaks),
            "new Pages({$this->describe($rows)}, {$size} a page" . ($breaks ? ', then an error)' : ')'),
        );
    }

    private function numbers(): Part
    {
        $range = $this->dice->pick([
            [-3, 40, 1],
            [60, 0, 3],
            [0.5, 9.0, 0.25],
            [PHP_INT_MAX - 20, PHP_INT_MAX, 1],
            ['1', '30', 2],
        ]);

        return Part::dsl('from_sequence_number', ...array_map(Part::constant(...), ['item', ...$range]));
    }

    private function dates(): Part
    {
        $start = new DateTimeImmutable($this->dice->pick(['2024-02-27 UTC', '2024-10-26 12:00 Europe/Warsaw']));
        $interval = $this->dice->pick(['P1D', 'PT7H']);
        $arguments = [
            Part::constant('moment'),
            Part::constant($start),
            new Part(new DateInterval($interval), $interval),
        ];

        return (
            $this->dice->chance(50)
                ? Part::dsl('from_sequence_date_period', ...[...$arguments, Part::constant($start->modify('+9 days'))])
                : Part::dsl('from_sequence_date_period_recurrences', ...[...$arguments, Part::constant(20)])
        );
    }

    private function listing(): Part
    {
        foreach ($this->dice->some(['a', 'PL', 'a%2Cb', '7', '__HIVE_DEFAULT_PARTITION__'], 5) as $region) {
            mkdir("{$this->directory}/tree/region={$region}", recursive: true);
            file_put_contents("{$this->directory}/tree/region={$region}/note.txt", $region);
        }

        return Part::dsl(
            $this->dice->pick(['files', 'from_path_partitions']),
            Part::constant("{$this->directory}/tree/*/*.txt"),
        );
    }

    private function describe(array $rows): string
    {
        return count($rows) . " rows of {$this->schema->toString()}";
    }
}
