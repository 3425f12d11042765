<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Flow\ETL\Storage\TemporaryFile;
use Flow\Types\Value\Floats;
use Generator;

/**
 * A result that is fetched whole before its first row is used. The connection is then free for other work, and no
 * write can change which rows are read. All but the first page wait in a temporary file.
 *
 * @internal
 */
final class Spool
{
    /** @var list<array<array-key, mixed>> */
    private array $first = [];

    private ?TemporaryFile $rest = null;

    /**
     * @param iterable<non-empty-list<array<array-key, mixed>>> $pages with no resources in them
     * @param int $wanted rows, after which no more are fetched
     */
    public function __construct(iterable $pages, int $wanted)
    {
        foreach ($pages as $page) {
            if ($this->first === []) {
                $this->first = $page;
            } else {
                $this->rest ??= new TemporaryFile(sys_get_temp_dir());
                $this->rest->append(Floats::unrounded(static fn(): string => serialize($page)));
            }

            $wanted -= count($page);

            if ($wanted < 1) {
                break;
            }
        }
    }

    /** @return Generator<int, non-empty-list<array<array-key, mixed>>> */
    public function pages(): Generator
    {
        if ($this->first !== []) {
            yield $this->first;
        }

        foreach ($this->rest?->frames() ?? [] as $frame) {
            /** @var non-empty-list<array<array-key, mixed>> $page */
            $page = unserialize($frame, ['allowed_classes' => false]);

            yield $page;
        }
    }
}
