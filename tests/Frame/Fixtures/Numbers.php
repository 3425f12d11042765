<?php

declare(strict_types=1);

namespace Flow\Tests\Frame\Fixtures;

use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\int_schema;

/** A user's extractor: the column `n` counts from 0, in batches of a given size. */
final class Numbers implements Extractor
{
    public int $batchesGiven = 0;
    public bool $stopped = false;
    public ?Criteria $criteria = null;

    public function __construct(
        private readonly int $total,
        private readonly int $batchSize = 3,
        private readonly bool $exact = false,
    ) {}

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $this->criteria = $criteria;

        yield Rows::empty($this->schema(), $backend);

        for ($start = 0; $start < $this->total; $start += $this->batchSize) {
            $numbers = range($start, min($start + $this->batchSize, $this->total) - 1);
            $this->batchesGiven++;

            $signal = yield array_to_rows(array_map(static fn($n) => ['n' => $n], $numbers), $this->schema(), $backend);

            if ($signal === Signal::STOP) {
                $this->stopped = true;

                return;
            }
        }
    }

    public function schema(): Schema
    {
        return new Schema(int_schema('n'));
    }

    public function withSchema(Schema $schema): static
    {
        return $this;
    }

    public function statistics(): Statistics
    {
        return new Statistics(
            $this->exact ? Cardinality::exact($this->total) : Cardinality::approximately($this->total),
        );
    }

    public function isRepeatable(): bool
    {
        return true;
    }
}
