<?php

declare(strict_types=1);

namespace Flow\Tests\Api\Fixtures;

/** @internal */
interface Plumbing
{
    public function drain(): void;
}
