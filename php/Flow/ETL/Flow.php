<?php

declare(strict_types=1);

namespace Flow\ETL;

use Flow\ETL\API\Arguments;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\DataFrameExtractor;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\CompositeSource;
use Flow\ETL\IO\Extractor\RowsExtractor;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Values\Rows;

/** Where a frame starts. `data_frame()` returns one. */
final class Flow
{
    private readonly Config $config;

    public function __construct(Config|ConfigBuilder|null $config = null)
    {
        $this->config = $config instanceof Config ? $config : ($config ?? new ConfigBuilder())->build();
    }

    public static function setUp(Config|ConfigBuilder $config): self
    {
        return new self($config);
    }

    /**
     * @param Extractor $extractor
     */
    public function read(mixed $extractor): DataFrame
    {
        Arguments::expect('read', $extractor, Extractor::class);

        $source = $extractor instanceof CompositeSource
            ? $extractor->withDefaultCache($this->config->runOptions()->cache())
            : $extractor;
        $source = $this->config->cluster() === null ? $source : DataFrameExtractor::within($source, $this->config);

        return new DataFrame(LogicalPlan::read($source), $this->config);
    }

    /** @param Rows ...$rows */
    public function process(mixed ...$rows): DataFrame
    {
        foreach ($rows as $each) {
            Arguments::expect('process', $each, Rows::class);
        }

        return $this->read(new RowsExtractor(...$rows));
    }
}
