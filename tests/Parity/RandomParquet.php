<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Closure;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Schema;
use Flow\Parquet\Option;
use Flow\Parquet\Options;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;

/** Parquet sources, cut into row groups and pages so small that filters and offsets skip some. */
final class RandomParquet
{
    /**
     * @param Closure(): Schema $schema
     * @param Closure(Schema): array $rows at least one
     */
    public function __construct(
        private readonly Dice $dice,
        private readonly string $directory,
        private readonly Closure $schema,
        private readonly Closure $rows,
    ) {}

    public function file(): Part
    {
        $schema = ($this->schema)();
        $layout = $this->write('input.parquet', $schema);

        return $this->source('input.parquet', $schema, $layout);
    }

    /** Files in partitions. Their columns differ in order and, if they are united, in number. */
    public function dataset(): Part
    {
        $schema = ($this->schema)();
        $isUnion = $this->dice->chance(40);
        $layouts = [];

        foreach ($this->dice->some(['a', 'PL', 'a%2Cb', '', '__HIVE_DEFAULT_PARTITION__'], 4) as $region) {
            $some = $this->dice->some($schema->names(), $schema->count());
            $own = $isUnion ? $schema->keep(...$some) : $schema->reorder(...$some);
            $layouts[] = $this->write("set/region={$region}/part.parquet", $own);
        }

        $source = $this->source(
            'set/region=*/*.parquet',
            $isUnion ? $schema->makeNullable() : $schema,
            implode('; ', $layouts),
        );

        return $source->then('unionByName', Part::constant($isUnion));
    }

    private function source(string $path, Schema $schema, string $layout): Part
    {
        $source = from_parquet("{$this->directory}/{$path}")->withBatchSize($this->dice->pick([3, 1000]));
        $isDeclared = $this->dice->chance(30);

        return new Part(
            $isDeclared ? $source->withSchema($schema) : $source,
            "from_parquet({$schema->toString()}" . ($isDeclared ? ', declared' : '') . ": {$layout})",
        );
    }

    /** @return string how the file is laid out */
    private function write(string $path, Schema $schema): string
    {
        $rows = ($this->rows)($schema);
        // Parquet refuses text that is not UTF-8.
        array_walk_recursive($rows, static function (mixed &$value, int|string $column): void {
            $value = is_string($value) && $column !== 'bytes' ? mb_scrub($value, 'UTF-8') : $value;
        });
        [$groupBytes, $pageRows] = [$this->dice->pick([1, 300, 2000, 1_000_000]), $this->dice->pick([1, 2, 5, 1000])];
        $options = Options::default()
            ->set(Option::ROW_GROUP_SIZE_BYTES, $groupBytes)
            ->set(Option::PAGE_MAXIMUM_ROWS_COUNT, $pageRows)
            ->set(Option::DICTIONARY_ENABLED, $this->dice->chance(50))
            ->set(Option::WRITER_VERSION, $this->dice->between(1, 2));
        $frame = data_frame(config_builder()->backend(new PhpBackend()))->read(from_array($rows, $schema));

        // Sorted rows give narrow bounds.
        $flat = array_filter($schema->names(), static fn($name) => isset(RandomValues::flatTypes()[$name]));
        $frame = $flat !== [] && $this->dice->chance(50) ? $frame->sortBy($this->dice->pick($flat)) : $frame;
        $frame->write(to_parquet("{$this->directory}/{$path}", $options))->run();

        return count($rows) . " rows, groups of {$groupBytes} bytes, pages of {$pageRows} rows";
    }
}
