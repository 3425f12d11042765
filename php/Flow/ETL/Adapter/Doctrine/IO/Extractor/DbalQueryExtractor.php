<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Read\Pages;
use Flow\ETL\IO\Database\Read\SqlExtractor;

/** Reads the results of queries that have the same columns, one after the other. */
final class DbalQueryExtractor extends SqlExtractor
{
    protected function pages(PageSize $size, int $wanted): iterable
    {
        $exact = ExactCells::in($this->queries[0]);

        foreach ($this->queries as $query) {
            yield from Pages::of($exact->around($query), $this->schema(), $size, $wanted);
        }
    }
}
