<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PDO\IO;

use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Read\Pages;
use Flow\ETL\IO\Database\Read\SqlExtractor;
use PDO;
use SensitiveParameter;

/** Reads the result of a query, typed as the database describes it. */
final class PdoExtractor extends SqlExtractor
{
    /**
     * @internal
     *
     * @param array<array-key, mixed> $parameters
     */
    public function __construct(PDO $pdo, string $sql, #[SensitiveParameter] array $parameters)
    {
        parent::__construct([Parameters::bind(new PdoConnection($pdo), $sql, $parameters)]);
    }

    protected function pages(PageSize $size, int $wanted): iterable
    {
        return Pages::of($this->queries[0], $this->schema(), $size, $wanted);
    }
}
