<?php

declare(strict_types=1);

namespace Flow\Tests\Join;

use Closure;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\ExtractorFactory;
use Flow\ETL\Values\Rows;

/** Answers each batch from a closure, and records the ids that it was asked for. */
final class Lookup implements ExtractorFactory
{
    /** @var list<list<int>> */
    public array $asked = [];

    public function __construct(
        private readonly Closure $answer,
    ) {}

    public function from(Rows $rows): Extractor
    {
        $this->asked[] = $rows->reduceToArray('id');

        return ($this->answer)($rows->reduceToArray('id'));
    }
}
