<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Schema;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;

/** Random rows behind a random kind of source. A new format is one more entry in `make()`. */
final class RandomSource
{
    /** @param ?Outputs $rejects given if files are to have corrupted records, which are sent there */
    public function __construct(
        private readonly Dice $dice,
        private readonly RandomValues $values,
        private readonly string $directory,
        private readonly ?Outputs $rejects = null,
    ) {}

    /** @return Part holds an extractor that can be read any number of times */
    public function make(): Part
    {
        $parquet = new RandomParquet(
            $this->dice,
            $this->directory,
            fn(): Schema => $this->schema(RandomValues::allTypes()),
            fn(Schema $schema): array => $this->rows($schema, fewest: 1),
        );

        $stored = new RandomStored(
            $this->dice,
            $this->directory,
            fn(): Schema => $this->schema(RandomValues::allTypes()),
            fn(Schema $schema): array => $this->rows($schema, fewest: 1),
        );

        if ($this->rejects !== null && $this->dice->chance(70)) {
            $source = $this->dice->pick([$stored->jsonLines(...), $this->csvFile(...), $this->csvDataset(...)])();
            $this->damage();

            return $source->then('withCorruptedRecords', $this->rejects->rejects());
        }

        return $this->dice->pick([
            ...[$stored->jsonLines(...), $stored->jsonLines(...), $stored->json(...), $stored->floe(...)],
            ...(extension_loaded('flow_php') ? [$parquet->file(...), $parquet->dataset(...)] : []),
            fn() => $this->core()->array(),
            ...array_fill(0, 4, fn() => $this->core()->make()),
            $this->csvFile(...),
            $this->csvFile(...),
            $this->csvDataset(...),
            $this->union(...),
            $this->union(...),
        ])();
    }

    /** Their columns overlap, and `on` is a date in one dataset and text in another. */
    private function union(): Part
    {
        $sources = [];

        foreach (range(1, $this->dice->pick([1, 2, 2, 3])) as $number) {
            mkdir("{$this->directory}/source-{$number}");
            $source = new self($this->dice, $this->values, "{$this->directory}/source-{$number}", $this->rejects);
            $sources[] = $this->dice->pick([$source->csvDataset(...), $source->csvFile(...), $source->make(...)])();
        }

        return Part::dsl('from_all', ...$sources);
    }

    /** Cuts, doubles or changes a few lines of each plain text file. */
    private function damage(): void
    {
        foreach (glob("{$this->directory}/{input.csv,input.jsonl,set/*/*/part.csv}", GLOB_BRACE) as $path) {
            $lines = explode("\n", file_get_contents($path));

            foreach (array_slice($lines, 1, preserve_keys: true) as $number => $line) {
                $at = $this->dice->between(0, strlen($line));
                $lines[$number] = $this->dice->chance(85)
                    ? $line
                    : $this->dice->pick([
                        substr($line, 0, $at),
                        "{$line},{$line}",
                        substr_replace($line, $this->dice->pick(['x', ' ', ',', '""', "\r", "\xFF", '0']), $at, 0),
                    ]);
            }

            file_put_contents($path, implode("\n", $lines));
        }
    }

    private function core(): RandomCoreSource
    {
        return new RandomCoreSource(
            $this->dice,
            $this->directory,
            $this->schema(RandomValues::allTypes()),
            $this->rows(...),
        );
    }

    private function csvFile(): Part
    {
        $schema = $this->schema(RandomValues::flatTypes());
        $rows = $this->rows($schema);
        $path = "{$this->directory}/input.csv";
        $this->write($path, $schema, $rows);
        $damaged = $this->dice->chance(25);

        if ($damaged) {
            $cells = str_repeat('?,', $schema->count() - 1);
            $record = $this->dice->pick(["{$cells}?", "{$cells}?,surplus", '1', "\"a\"b,{$cells}", '"unclosed']);
            $tail = "{$this->directory}/tail.csv";
            $this->write($tail, $schema, $this->rows($schema));
            file_put_contents($path, "{$record}\n" . explode("\n", file_get_contents($tail), 2)[1], FILE_APPEND);
        }

        return $this->csv(
            $path,
            $schema,
            count($rows) . ' rows' . ($damaged ? ', then a bad record' : ''),
            inferred: $rows !== [] && $this->dice->chance(40),
        );
    }

    private function csvDataset(): Part
    {
        $schema = $this->schema(RandomValues::flatTypes());
        $inferred = $this->dice->chance(40);

        foreach ($this->dice->some(['2024-02-28', '2024-02-29', '2024-03-31'], 3) as $day) {
            foreach ($this->dice->some(['a', 'PL', 'a%2Cb', '', '__HIVE_DEFAULT_PARTITION__'], 3) as $region) {
                $this->write(
                    "{$this->directory}/set/on={$day}/region={$region}/part.csv",
                    $schema,
                    $this->rows($schema, fewest: (int) $inferred),
                );
            }
        }

        return $this->csv(
            "{$this->directory}/set/on=*/region=*/*.csv",
            $schema->add(date_schema('on', true)),
            'a dataset',
            $inferred,
        );
    }

    private function csv(string $path, Schema $schema, string $content, bool $inferred): Part
    {
        $size = $this->dice->pick([3, 1000]);
        $stored = RandomStorage::of($path, $this->dice);
        $source = from_csv(
            $stored->value,
            separator: ',',
            enclosure: '"',
            schema: $inferred ? null : $schema,
        )->withBatchSize($size);
        $typed = $inferred && $this->dice->chance(50) ? $this->dice->some($schema->names(), 3) : [];
        $types = array_map(static fn($name) => $schema->get($name)->type(), array_combine($typed, $typed));
        $source = $typed === [] ? $source : $source->withTypes($types);

        return new Part(
            $source,
            "from_csv({$content} of {$schema->toString()}, {$stored->text}, "
            . ($inferred ? 'inferred' : 'declared')
            . ($typed === [] ? '' : ' but for ' . implode(' and ', $typed))
            . ", batches of {$size})",
        );
    }

    private function write(string $path, Schema $schema, array $rows): void
    {
        if ($rows !== []) {
            data_frame(config_builder()->backend(new PhpBackend()))
                ->read(from_array($rows, $schema))
                ->write(to_csv($path))
                ->run();

            return;
        }

        is_dir(dirname($path)) || mkdir(dirname($path), recursive: true);
        file_put_contents($path, implode(',', $schema->names()) . "\n");
    }

    /** @param array<string, Type> $types */
    private function schema(array $types): Schema
    {
        $names = array_unique([
            'int',
            'text',
            ...$this->dice->some(['float', 'price', 'day', 'bool'], 3),
            ...$this->dice->some(array_keys($types), 3),
        ]);

        return schema(...array_map(fn($name) => definition_from_type(
            $name,
            $types[$name],
            $name === 'nothing' || $this->dice->chance(75),
        ), $names));
    }

    private function rows(Schema $schema, int $fewest = 0): array
    {
        return $this->values->rows($schema, max($fewest, $this->dice->pick([0, 1, 2, 9, 25, 25, 60, 60, 130])));
    }
}
