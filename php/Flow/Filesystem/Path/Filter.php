<?php

declare(strict_types=1);

namespace Flow\Filesystem\Path;

use Flow\Filesystem\FileStatus;

/** Chooses the entries of a listing. */
interface Filter
{
    public function accept(FileStatus $status): bool;
}
