<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Flow\ETL\Foundation\Exception\DatabaseException;
use WeakMap;
use WeakReference;

/**
 * The transaction of all writes that are open on one connection. The first to join begins it and the last to leave
 * ends it. Their rows are interleaved, so no savepoint could undo one write alone: if one fails, all do.
 *
 * @internal
 */
final class SharedTransaction
{
    /** @var ?WeakMap<object, WeakReference<self>> weak values too, as a transaction holds its connection */
    private static ?WeakMap $known = null;

    /** @var array<int, true> by object id */
    private array $members = [];

    private bool $hasFailed = false;

    private function __construct(
        private readonly TransactionControl $control,
    ) {}

    public static function of(object $connection, TransactionControl $control): self
    {
        /** @var WeakMap<object, WeakReference<self>> $known */
        $known = self::$known ?? new WeakMap();
        self::$known = $known;
        $transaction = ($known->offsetExists($connection) ? $known[$connection]->get() : null) ?? new self($control);
        $known[$connection] = WeakReference::create($transaction);

        return $transaction;
    }

    public function join(object $member): void
    {
        if ($this->members === []) {
            $this->control->begin();
            $this->hasFailed = false;
        }

        $this->members[spl_object_id($member)] = true;
    }

    /** Throws what a commit is already known to throw. */
    public function check(): void
    {
        if ($this->members === []) {
            return;
        }

        if ($this->hasFailed) {
            throw DatabaseException::rolledBack();
        }

        $this->control->check();
    }

    public function succeed(object $member): void
    {
        if (!isset($this->members[spl_object_id($member)])) {
            return;
        }

        if ($this->hasFailed) {
            $this->fail($member);

            throw DatabaseException::rolledBack();
        }

        if ($this->leave($member)) {
            $this->control->commit();
        }
    }

    public function fail(object $member): void
    {
        if (!isset($this->members[spl_object_id($member)])) {
            return;
        }

        $this->hasFailed = true;

        if ($this->leave($member)) {
            $this->control->rollBack();
        }
    }

    /** @return bool whether it was the last */
    private function leave(object $member): bool
    {
        unset($this->members[spl_object_id($member)]);

        return $this->members === [];
    }
}
