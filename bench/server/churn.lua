-- For wrk, with one thread: adds so many jobs, numbered from the first on, deletes each, then stops.
local template, first, total
local sent, answered, refused = 0, 0, 0

function init(arguments)
    template, first, total = arguments[1], tonumber(arguments[2]), tonumber(arguments[3])
end

-- Both commands go over one connection, which keeps them in order.
function request()
    sent = sent + 1
    if sent > total + 1 then -- wrk spends the first request on checking this script
        return wrk.format("GET", "/healthz"):rep(2)
    end
    local name = "job-" .. first + sent % total
    return wrk.format("POST", "/v1/commands", nil, (template:gsub("NAME", name)))
        .. wrk.format("POST", "/v1/commands", nil, '{"delete": "job/default/' .. name .. '"}')
end

function response(status, headers)
    if status ~= 200 then
        refused = refused + 1
    end
    if headers["Content-Type"] == "application/json" then
        answered = answered + 1
    end
    if answered == 2 * total then
        print("finished", refused)
        io.stdout:flush()
        wrk.thread:stop()
    end
end
