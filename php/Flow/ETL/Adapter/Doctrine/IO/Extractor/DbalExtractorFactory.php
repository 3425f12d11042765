<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\Connection;
use Flow\ETL\Adapter\Doctrine\IO\DbalConnection;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Extractor\ExtractorFactory;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/** Runs a query for each batch of `joinEach()`. */
final class DbalExtractorFactory implements ExtractorFactory
{
    private ?Schema $schema = null;

    /** @param array<array-key, QueryParameter> $parameters */
    private function __construct(
        private readonly Connection $connection,
        private readonly string $query,
        private readonly array $parameters,
    ) {}

    public static function fromConnection(Connection $connection, string $query, QueryParameter ...$parameters): self
    {
        return new self($connection, $query, $parameters);
    }

    public function from(Rows $rows): DbalQueryExtractor
    {
        [$values, $types] = [[], []];

        foreach ($this->parameters as $parameter) {
            $values[$parameter->queryParamName()] = $parameter->toQueryParam($rows);
            $type = $parameter->type();

            if ($type !== null) {
                $types[$parameter->queryParamName()] = $type;
            }
        }

        $extractor = new DbalQueryExtractor([new Query(
            new DbalConnection($this->connection),
            $this->query,
            $values,
            $types,
        )]);

        return $this->schema === null ? $extractor : $extractor->withSchema($this->schema);
    }

    /** Saves asking the database for the types at each batch. */
    public function withSchema(Schema $schema): static
    {
        $this->schema = $schema;

        return $this;
    }
}
