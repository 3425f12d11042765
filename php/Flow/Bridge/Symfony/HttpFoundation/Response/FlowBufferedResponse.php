<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation\Response;

use Symfony\Component\HttpFoundation\Response;

/** Holds all rows of its frame in memory. `DataStream::response()` makes it. */
final class FlowBufferedResponse extends Response {}
