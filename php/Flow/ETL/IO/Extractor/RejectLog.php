<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\Values\Column\Backend;

/**
 * The rejects of one run. A loader may serve several sources and checks, and a frame that is used twice meets its
 * rejects twice, but each loader begins once and gets each reject once.
 *
 * @internal
 */
final class RejectLog
{
    /** @var array<int, Loader> */
    private array $begun = [];

    /** @var array<int, array<string, int>> how many each source has given, by file */
    private array $given = [];

    /** @var array<int, RejectWriter> in the order that the checks began */
    private array $checks = [];

    /** @var array<int, RejectTarget> kept, so that no other takes the id of one */
    private array $targets = [];

    public function begin(Loader $loader): Loader
    {
        if ($loader instanceof FileLoader && !isset($this->begun[spl_object_id($loader)])) {
            $loader->begin(RejectWriter::schema());
        }

        return $this->begun[spl_object_id($loader)] = $loader;
    }

    /** Every read of a file finds the same rejects in the same order, so it passes over as many as others have given. */
    public function forRead(RejectTarget $source, Backend $backend): RejectWriter
    {
        [$id, $found] = [$this->id($source), []];

        return new RejectWriter($source->loader, $backend, function (string $file) use ($id, &$found): bool {
            /** @var array<string, int> $found */
            $found[$file] = ($found[$file] ?? 0) + 1;
            $given = $this->given[$id][$file] ?? 0;
            $this->given[$id][$file] = max($given, $found[$file]);

            return $found[$file] > $given;
        });
    }

    /** The engine reads ahead of a check. So that their order does not depend on how far, its rejects wait for release(). */
    public function forCheck(RejectTarget $check, Backend $backend): RejectWriter
    {
        return $this->checks[$this->id($check)] ??= new RejectWriter($check->loader, $backend, isHeld: true);
    }

    public function release(): void
    {
        while (($writer = array_shift($this->checks)) !== null) {
            $writer->release();
        }
    }

    private function id(RejectTarget $target): int
    {
        $this->targets[spl_object_id($target)] = $target;

        return spl_object_id($target);
    }
}
