<?php

declare(strict_types=1);

namespace Flow\Tests\Parity\User;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

use function Flow\ETL\DSL\array_to_rows;

/** A user's source, which may break down after its last page. */
final class Pages implements Extractor
{
    /** @param list<list<array>> $pages */
    public function __construct(
        private readonly array $pages,
        private readonly Schema $schema,
        private readonly bool $breaks,
    ) {}

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        foreach ($this->pages as $page) {
            $signal = yield array_to_rows($page, $this->schema, $backend);

            if ($signal === Signal::STOP) {
                return;
            }
        }

        if ($this->breaks) {
            throw new RuntimeException('The next page is missing.');
        }
    }

    public function isRepeatable(): bool
    {
        return true;
    }

    public function schema(): Schema
    {
        return $this->schema;
    }

    public function statistics(): Statistics
    {
        return new Statistics();
    }

    public function withSchema(Schema $schema): static
    {
        return new self($this->pages, $schema, $this->breaks);
    }
}
