<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Database\DatabaseLoader;
use Flow\ETL\IO\Database\RunTransaction;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\StagingLoader;

/** Writes that are committed together when the run ends, or not at all. */
final class Transactional
{
    /**
     * @internal
     *
     * @param list<Loader|Branch> $writes
     */
    public function __construct(
        private readonly RunTransaction $transaction,
        private readonly array $writes,
    ) {
        if ($writes === []) {
            throw new InvalidArgumentException('A transaction needs at least one write.');
        }

        foreach ($writes as $write) {
            $this->requireCovered($write);
        }
    }

    /** @internal */
    public function appendTo(DataFrame $frame): DataFrame
    {
        foreach ($this->writes as $write) {
            $frame = $frame->write($write);
        }

        return $frame->write($this->transaction);
    }

    private function requireCovered(Loader|Branch|self $write): void
    {
        while ($write instanceof Branch) {
            $write = $write->write;
        }

        $loader = $write instanceof self ? $write->transaction : $write;
        $isCovered = $loader instanceof DatabaseLoader
            ? $loader->transaction() === $this->transaction->transaction()
            : !$loader instanceof StagingLoader;

        if (!$isCovered) {
            throw new InvalidArgumentException(sprintf(
                'The transaction could not roll back %s, which does not use its connection. '
                . 'Give both the same connection, or move that loader to a write() of its own.',
                Expressions::shortName($loader),
            ));
        }
    }
}
